@param Page page
@param String text
@param boolean retry
@param boolean shutOut
@template.layout(page = page, title = page.say("trouble"), content = @`
  <section class="card stack">
    <h1>${page.say(retry ? "trouble.connecting" : "trouble")}</h1>
    <p>${text}</p>
    @if(retry)
      <p class="faint">${page.say("trouble.retry")}</p>
    @elseif(shutOut)
      @template.deed(page = page, action = "settings/forget", label = "forget", style = "danger", confirm = page.say("forget.sure"))
    @else
      <a class="button" href="./">${page.say("menu.home")}</a>
    @endif
  </section>
`)
