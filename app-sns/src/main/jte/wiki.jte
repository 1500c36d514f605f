@import io.rondo.sns.Community
@import java.util.List
@param Page page
@param Community community
@param List<String> titles
@template.community(page = page, community = community, tab = "wiki", content = @`
  <div id="titles" class="stack" data-live>
    @if(titles.isEmpty())
      <p class="empty">${page.say("wiki.none")}</p>
    @else
      <ul class="card list">
        @for(String title : titles)
          <li><a href="${Links.wiki(community.name(), "page", title)}">@template.icon(name = "file")<bdi>${title}</bdi></a></li>
        @endfor
      </ul>
    @endif
  </div>
  @if(community.isMember())
    <form id="new" class="row" action="community/wiki/edit">
      <input type="hidden" name="name" value="${community.name()}">
      <input class="grow" type="text" name="title" maxlength="100" autocomplete="off" required placeholder="${page.say("wiki.title")}" aria-label="${page.say("wiki.title")}">
      <button class="primary">${page.say("create")}</button>
    </form>
  @endif
`)
