@import io.rondo.sns.Invitation
@param Page page
@param Invitation invitation
!{var kind = "handOver." + invitation.kind();}
@template.layout(page = page, title = page.say(kind), content = @`
  <h1>${page.say(kind)}</h1>
  <section class="card stack">
    <p>${page.say(kind + ".how", page.words().time(invitation.expires()))}</p>
    @template.secret(page = page, label = page.say(kind), text = invitation.reveal(), rows = 8)
    <div id="reach" class="stack" data-live>
      @if(page.frame().get().holders().local())
        <p class="notice warn">${page.say("handOver.local")}</p>
      @endif
    </div>
  </section>
`)
