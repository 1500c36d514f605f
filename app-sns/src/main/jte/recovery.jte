@param Page page
@param String code
@template.layout(page = page, title = page.say("recovery"), content = @`
  <h1>${page.say("recovery")}</h1>
  <form class="card stack" method="post" action="welcome/noted">
    <p>${page.say("recovery.why")}</p>
    @template.secret(page = page, label = page.say("recovery"), text = code, rows = 3)
    <label class="tick"><input type="checkbox" name="noted" required>${page.say("recovery.noted")}</label>
    <button class="primary">${page.say("continue")}</button>
  </form>
`)
