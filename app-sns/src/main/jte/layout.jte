@import gg.jte.Content
@param Page page
@param String title
@param String section = ""
@param Content content
<!DOCTYPE html>
<html lang="${page.words().language()}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <base href="${page.root()}">
  <title>${title} · ${page.frame().map(Page.Frame::club).orElse("Rondo")}</title>
  <link rel="icon" href="assets/logo.svg">
  <link rel="stylesheet" href="assets/style.css">
  <script src="assets/client.js" defer></script>
</head>
<body data-changes="${page.changes()}">
@if(page.frame().isPresent())
  !{var frame = page.frame().get();}
  <a class="skip" href="${page.here().isEmpty() ? page.root() : page.here()}#main">${page.say("skip")}</a>
  <div class="frame">
    <header class="side">
      <a class="brand" href="./" aria-label="${frame.club()}"><img src="assets/logo.svg" width="28" height="28" alt=""><bdi>${frame.club()}</bdi></a>
      <form action="search" role="search">
        <input type="search" id="search" name="q" placeholder="${page.say("search")}" aria-label="${page.say("search")}">
      </form>
      <nav id="menu" data-live>
        @template.menuItem(page = page, name = "home", href = "./", section = section)
        @template.menuItem(page = page, name = "people", href = "friends", section = section, count = frame.requests())
        @template.menuItem(page = page, name = "communities", href = "communities", section = section)
        @template.menuItem(page = page, name = "messages", href = "messages", section = section, count = frame.unread())
        @template.menuItem(page = page, name = "settings", href = "settings", section = section)
      </nav>
      <a class="me" href="${Links.to(frame.me())}" aria-label="${page.say("myPage")}">@template.face(person = frame.me(), size = "small")<bdi class="clipped">${frame.me().name()}</bdi></a>
    </header>
    <main id="main" tabindex="-1">
      <div id="health" class="stack" data-live>
        @if(frame.me().standing() != io.rondo.sns.Standing.MEMBER)
          <p class="notice bad">${page.say("out." + frame.me().standing())}</p>
        @endif
        @if(frame.holders().count() == 0)
          <p class="notice bad">${page.say("copies.none")}</p>
        @elseif(frame.holders().areTooFew())
          <p class="notice warn">${page.say("copies.few", frame.holders().count())}</p>
        @endif
      </div>
      @template.notices(page = page)
      ${content}
    </main>
  </div>
@else
  <main class="alone">
    <div class="row">
      <a class="brand" href="./"><img src="assets/logo.svg" width="28" height="28" alt="">Rondo</a>
      <div class="end">@template.languages(page = page)</div>
    </div>
    @template.notices(page = page)
    ${content}
  </main>
@endif
</body>
</html>
