@import io.rondo.sns.Community
@import io.rondo.sns.WikiRevision
@import java.util.List
@param Page page
@param Community community
@param String title
@param String text
@param List<WikiRevision> current
@template.community(page = page, community = community, tab = "wiki", title = title, content = @`
  <form id="editor" class="card stack" method="post" action="${Links.wiki(community.name(), "edit", title)}">
    <h2><bdi>${title}</bdi></h2>
    @for(WikiRevision version : current)
      <input type="hidden" name="base" value="${version.id().toString()}">
    @endfor
    @if(current.size() > 1)<p class="notice warn">${page.say("wiki.merge.how")}</p>@endif
    <textarea name="text" rows="12" autofocus aria-label="${title}">${"\n" + text}</textarea>
    <p class="faint">${page.say("wiki.help")}</p>
    <div class="row">
      <button class="primary">${page.say("save")}</button>
      <a class="button" href="${Links.wiki(community.name(), "page", title)}">${page.say("cancel")}</a>
    </div>
  </form>
  @if(current.size() > 1)
    @for(WikiRevision version : current)
      @if(!version.text().equals(text))
        <article class="card stack">
          @template.byline(page = page, revision = version)
          <p class="typed code">${version.text()}</p>
        </article>
      @endif
    @endfor
  @endif
`)
