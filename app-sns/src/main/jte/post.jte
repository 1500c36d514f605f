@import io.rondo.sns.Comment
@import io.rondo.sns.Post
@import io.rondo.sns.Relation
@import java.util.List
@param Page page
@param Post post
@param List<Comment> comments
!{var url = "posts/" + post.id(); var mine = post.author().relation() == Relation.SELF;}
@template.layout(page = page, title = post.title().isEmpty() ? post.author().name() : post.title(), content = @`
  <div id="post" class="stack" data-live>
    @template.entry(page = page, post = post, footer = @`
      @if(mine)
        <footer class="row">
          <a class="button" href="${url}/edit">${page.say("edit")}</a>
          @template.deed(page = page, action = url + "/delete", label = "delete", style = "danger", confirm = page.say("post.delete.sure"))
        </footer>
      @endif
    `)
  </div>
  <section class="card stack">
    <div id="comments" class="stack" data-live>
      @for(Comment comment : comments)
        !{var own = comment.author().relation() == Relation.SELF; var action = url + "/comments/" + comment.id();}
        <article class="comment">
          @template.face(person = comment.author(), size = "small")
          <div>
            @template.name(person = comment.author())
            <span class="faint">@template.time(page = page, at = comment.id().time(), edited = comment.edited().isPresent())</span>
            <div class="prose">${Markdown.of(comment.text())}</div>
            @if(own || mine)
              <details>
                <summary class="faint">${page.say(own ? "edit" : "delete")}</summary>
                <div class="stack">
                  @if(own)
                    <form class="stack" method="post" action="${action}/edit">
                      <textarea name="text" rows="3" required aria-label="${page.say("comment")}">${comment.text()}</textarea>
                      <button>${page.say("save")}</button>
                    </form>
                  @endif
                  @template.deed(page = page, action = action + "/delete", label = "delete", style = "danger")
                </div>
              </details>
            @endif
          </div>
        </article>
      @endfor
    </div>
    <form id="comment" class="stack" method="post" action="${url}/comments">
      <textarea name="text" rows="2" required placeholder="${page.say("comment.text")}" aria-label="${page.say("comment.text")}"></textarea>
      <button class="primary">${page.say("comment")}</button>
    </form>
  </section>
`)
