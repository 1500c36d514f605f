@param Page page
@param Feed feed
@template.layout(page = page, title = page.say("menu.home"), section = "home", content = @`
  <h1 class="unseen">${page.say("menu.home")}</h1>
  @template.composer(page = page)
  @template.feed(page = page, feed = feed, none = "timeline.none")
`)
