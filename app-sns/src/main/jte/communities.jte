@import io.rondo.sns.Community
@import java.util.Comparator
@import java.util.List
@import java.util.Map
@param Page page
@param List<Community> communities
@param Map<String, Integer> waiting
@template.layout(page = page, title = page.say("menu.communities"), section = "communities", content = @`
  <h1>${page.say("menu.communities")}</h1>
  <div id="communities" class="stack" data-live>
    @if(communities.isEmpty())
      <p class="empty">${page.say("communities.none")}</p>
    @else
      <ul class="card list">
        @for(Community community : communities.stream().sorted(Comparator.comparing(each -> !each.isMember())).toList())
          <li class="row">
            <div class="who grow">
              <a class="name" href="${Links.board(community.name())}"><bdi>${community.name()}</bdi></a>
              <div class="faint clipped">${page.say("community.size", community.size())}<bdi>${community.about().lines().findFirst().map(line -> " · " + line).orElse("")}</bdi></div>
            </div>
            @if(waiting.getOrDefault(community.name(), 0) > 0)<span class="count" title="${page.say("community.requests")}">${waiting.get(community.name())}</span>@endif
            @if(community.role() != Community.Role.NONE)<span class="chip">${page.say("role." + community.role())}</span>@endif
            @template.access(page = page, community = community)
          </li>
        @endfor
      </ul>
    @endif
  </div>
  <details class="card">
    <summary>${page.say("community.create")}</summary>
    <form id="create" class="stack" method="post" action="communities">
      <label>${page.say("community.name")}<input type="text" name="name" maxlength="100" autocomplete="off" required></label>
      <label>${page.say("community.about")}<textarea name="about" rows="2" maxlength="10000"></textarea></label>
      @for(Community.Access access : Community.Access.values())
        <label class="tick"><input type="radio" name="access" value="${access.name()}" checked="${access == Community.Access.CLOSED}">${page.say("access." + access + ".means")}</label>
      @endfor
      <button class="primary">${page.say("create")}</button>
    </form>
  </details>
`)
