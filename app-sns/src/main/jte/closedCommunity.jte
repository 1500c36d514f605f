@import io.rondo.sns.Community
@param Page page
@param Community community
@template.community(page = page, community = community, tab = "", content = @`
  <p class="empty">${page.say("community.closed")} @template.name(person = community.administrator())</p>
`)
