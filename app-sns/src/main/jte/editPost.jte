@import io.rondo.sns.Post
@param Page page
@param Post post
@template.layout(page = page, title = page.say("post.edit"), content = @`
  <h1>${page.say("post.edit")}</h1>
  <form id="editor" class="card stack" method="post" action="posts/${post.id().toString()}/edit">
    <label>${page.say("post.title")}<input type="text" name="title" maxlength="300" value="${post.title()}"></label>
    <textarea name="text" rows="12" autofocus aria-label="${page.say("post.text")}">${"\n" + post.text()}</textarea>
    <div class="row">
      <button class="primary">${page.say("save")}</button>
      <a class="button" href="posts/${post.id().toString()}">${page.say("cancel")}</a>
    </div>
  </form>
`)
