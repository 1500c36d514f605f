@import gg.jte.Content
@import io.rondo.sns.Community
@param Page page
@param Community community
@param String tab
@param String title = null
@param Content content
@template.layout(page = page, title = title == null ? community.name() : title, section = "communities", content = @`
  <header id="community" class="stack" data-live>
    <div class="row">
      <h1><bdi>${community.name()}</bdi></h1>
      @template.access(page = page, community = community)
      <div class="row end">
        @if(community.role() == Community.Role.NONE)
          @template.deed(page = page, action = Links.in(community.name(), "join"), label = "community.join." + community.access(), style = "primary")
        @elseif(community.role() == Community.Role.ASKED)
          <span class="chip">${page.say("role.ASKED")}</span>
          @template.deed(page = page, action = Links.in(community.name(), "leave"), label = "friend.withdraw")
        @endif
      </div>
    </div>
    @if(!community.about().isEmpty())<p class="faint typed">${community.about()}</p>@endif
    @if(community.contested())
      <p class="notice warn">${page.say("community.contested")} @template.name(person = community.administrator())</p>
    @endif
  </header>
  <nav class="tabs">
    @for(String each : java.util.List.of("board", "wiki", "secrets", "members"))
      <a href="${Links.in(community.name(), each)}" aria-current="${each.equals(tab) ? "page" : null}">${page.say(each)}</a>
    @endfor
  </nav>
  <div id="role-${community.isMember() ? "member" : "outsider"}" class="stack" data-shape>
    ${content}
  </div>
`)
