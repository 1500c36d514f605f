@import io.rondo.sns.Community
@import io.rondo.sns.WikiRevision
@import java.util.List
@param Page page
@param Community community
@param String title
@param List<WikiRevision> revisions
!{var url = Links.wiki(community.name(), "page", title);}
@template.community(page = page, community = community, tab = "wiki", title = title, content = @`
  <section class="card stack">
    <h2><a href="${url}"><bdi>${title}</bdi></a> · ${page.say("wiki.history")}</h2>
    <ul id="history" class="list" data-live>
      @for(WikiRevision revision : revisions)
        <li class="row">
          @template.face(person = revision.author(), size = "small")
          <div class="grow">@template.byline(page = page, revision = revision)</div>
          @if(revision.base().size() > 1)<span class="chip">${page.say("wiki.merged")}</span>@endif
          <a href="${url}&amp;revision=${revision.id().toString()}">${page.say("show")}</a>
        </li>
      @endfor
    </ul>
  </section>
`)
