@import io.rondo.sns.Community
@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param Community community
@param List<Person> requests
@param Feed feed
@template.community(page = page, community = community, tab = "board", content = @`
  @template.applicants(page = page, community = community, requests = requests)
  @if(community.isMember())
    @template.composer(page = page, community = community.name())
  @endif
  @template.feed(page = page, feed = feed, none = "board.none")
`)
