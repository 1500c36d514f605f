@import io.rondo.sns.Community
@import io.rondo.sns.WikiRevision
@import java.util.List
@param Page page
@param Community community
@param String title
@param boolean old
@param List<WikiRevision> versions
!{var name = community.name();}
@template.community(page = page, community = community, tab = "wiki", title = title, content = @`
  <div id="wiki" class="stack" data-live>
    <div class="row">
      <h2 class="grow"><bdi>${title}</bdi></h2>
      <a class="button" href="${Links.wiki(name, "history", title)}">${page.say("wiki.history")}</a>
      @if(community.isMember())
        <a class="button primary" href="${Links.wiki(name, "edit", title)}${old ? "&revision=" + versions.get(0).id() : ""}">${page.say(old ? "wiki.restore" : versions.size() > 1 ? "wiki.merge" : "edit")}</a>
      @endif
    </div>
    @if(old)
      <p class="notice">${page.say("wiki.old")}</p>
    @elseif(versions.size() > 1)
      <p class="notice warn">${page.say("wiki.conflict", versions.size())}</p>
    @elseif(versions.isEmpty())
      <p class="empty">${page.say("wiki.unwritten")}</p>
    @endif
    @for(WikiRevision version : versions)
      <article class="card stack">
        <div class="prose">${Markdown.of(version.text(), target -> Links.wikiLink(name, target))}</div>
        @template.byline(page = page, revision = version)
      </article>
    @endfor
  </div>
`)
