@import io.rondo.sns.Governance
@param Page page
@template.layout(page = page, title = page.say("welcome"), content = @`
  <h1>${page.say("welcome")}</h1>
  <p>${page.say("welcome.what")}</p>
  <form id="join" class="card stack" method="post" action="welcome/join">
    <label>${page.say("welcome.paste")}<textarea class="code" name="invitation" rows="4" placeholder="rondo-sns-1.…" spellcheck="false" required autofocus></textarea></label>
    <label>${page.say("profile.name")}<input type="text" name="name" maxlength="100" autocomplete="name" placeholder="${page.say("welcome.noNameToLink")}"></label>
    @template.device(page = page)
    <button class="primary">${page.say("welcome.join")}</button>
  </form>
  <details class="card">
    <summary>${page.say("welcome.found")}</summary>
    <form id="found" class="stack" method="post" action="welcome/found">
      <label>${page.say("welcome.club")}<input type="text" name="club" maxlength="100" required></label>
      <label>${page.say("profile.name")}<input type="text" name="name" maxlength="100" autocomplete="name" required></label>
      @template.device(page = page, mayShare = false)
      @for(Governance governance : Governance.values())
        <label class="tick"><input type="radio" name="governance" value="${governance.name()}" checked="${governance == Governance.OPERATOR}">${page.say("governance." + governance)}</label>
      @endfor
      <button class="primary">${page.say("welcome.found.do")}</button>
    </form>
  </details>
  <details class="card">
    <summary>${page.say("welcome.recover")}</summary>
    <form id="recover" class="stack" method="post" action="welcome/recover">
      <label>${page.say("recovery")}<input class="code" type="text" name="code" autocomplete="off" spellcheck="false" required></label>
      <label>${page.say("welcome.anyInvitation")}<textarea class="code" name="invitation" rows="3" spellcheck="false" required></textarea></label>
      @template.device(page = page)
      <button class="primary">${page.say("welcome.recover.do")}</button>
    </form>
  </details>
`)
