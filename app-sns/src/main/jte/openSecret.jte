@param Page page
@param String text
@param String back
@template.layout(page = page, title = page.say("secret"), section = "communities", content = @`
  <h1>${page.say("secret")}</h1>
  <section class="card stack">
    @template.secret(page = page, label = page.say("secret"), text = text, rows = 4)
    <a href="${page.root()}${back}">${page.say("back")}</a>
  </section>
`)
