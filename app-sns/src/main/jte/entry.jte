@import gg.jte.Content
@import io.rondo.sns.Audience
@import io.rondo.sns.Post
@param Page page
@param Post post
@param Content footer
!{var url = "posts/" + post.id(); var files = post.attachments();}
<article class="card stack">
  <header class="row">
    @template.face(person = post.author())
    <div class="who grow">
      @template.name(person = post.author())
      <div><a class="faint" href="${url}">@template.time(page = page, at = post.id().time(), edited = post.edited().isPresent())</a></div>
    </div>
    @if(post.audience() instanceof Audience.Board board)
      <a class="chip" href="${Links.board(board.community())}">@template.icon(name = "communities")<bdi>${board.community()}</bdi></a>
    @else
      <span class="chip">@template.icon(name = post.audience().equals(Audience.everyone()) ? "open" : "closed")${page.audience(post.audience())}</span>
    @endif
  </header>
  @if(!post.title().isEmpty())<h2><a class="name" href="${url}">${post.title()}</a></h2>@endif
  @if(!post.text().isBlank())<div class="prose">${Markdown.of(post.text())}</div>@endif
  @if(files.stream().anyMatch(Entry::isPicture))
    <div class="pictures">
      @for(int i = 0; i < files.size(); i++)
        @if(Entry.isPicture(files.get(i)))
          <a href="${url}/files/${i}"><img src="${url}/files/${i}" alt="${files.get(i).name()}" loading="lazy"></a>
        @endif
      @endfor
    </div>
  @endif
  @for(int i = 0; i < files.size(); i++)
    @if(!Entry.isPicture(files.get(i)))
      <p><a href="${url}/files/${i}">@template.icon(name = "file")<bdi>${files.get(i).name()}</bdi></a> <span class="faint">${page.size(files.get(i).size())}</span></p>
    @endif
  @endfor
  ${footer}
</article>
