@import io.rondo.sns.Community
@import io.rondo.sns.Person
@import io.rondo.sns.Relation
@import io.rondo.sns.SharedSecret
@import java.util.List
@param Page page
@param Community community
@param List<SharedSecret> secrets
@param List<Person> members
!{var name = community.name();}
@template.community(page = page, community = community, tab = "secrets", content = @`
  <div id="secrets" class="stack" data-live>
    @if(secrets.isEmpty())<p class="empty">${page.say("secrets.what")}</p>@endif
    @for(SharedSecret secret : secrets)
      !{var which = "&secret=" + secret.id();}
      <article class="card stack">
        <header class="row">
          <h2 class="grow"><bdi>${secret.title()}</bdi></h2>
          <span class="chip">${page.say("secret.shares", secret.shares(), secret.needed())}</span>
        </header>
        @template.names(page = page, label = "secret.holders", people = secret.holders())
        @for(Person reader : secret.waiting())
          <div class="row notice">
            <span class="grow">${page.say("secret.waiting")} @template.name(person = reader)</span>
            @template.deed(page = page, action = Links.in(name, "secrets/release") + which + "&person=" + reader.id(), label = "secret.release", confirm = page.say("secret.release.sure", reader.name()))
          </div>
        @endfor
        <div class="row">
          @if(secret.shares() >= secret.needed())
            @template.deed(page = page, action = Links.in(name, "secrets/open") + which, label = "show", style = "primary")
          @elseif(secret.asked())
            <span class="chip">${page.say("role.ASKED")}</span>
          @elseif(community.isMember())
            @template.deed(page = page, action = Links.in(name, "secrets/ask") + which, label = "secret.ask")
          @endif
          @if(secret.depositor().relation() == Relation.SELF)
            @template.deed(page = page, action = Links.in(name, "secrets/delete") + which, label = "delete", style = "danger", confirm = page.say("secret.delete.sure"))
          @endif
        </div>
      </article>
    @endfor
  </div>
  @if(community.isMember())
    <details class="card">
      <summary>${page.say("secret.deposit")}</summary>
      <form id="deposit" class="stack" method="post" action="${Links.in(name, "secrets/deposit")}">
        <input type="hidden" name="back" value="${page.here()}">
        <label>${page.say("secret.title")}<input type="text" name="title" maxlength="100" autocomplete="off" required></label>
        <label>${page.say("secret")}<textarea name="text" rows="2" maxlength="10000" spellcheck="false" required></textarea></label>
        <fieldset class="row">
          <legend>${page.say("secret.holders")}</legend>
          @for(Person member : members)
            <label class="tick"><input type="checkbox" name="holder" value="${member.id().toString()}"><bdi>${member.name()}</bdi></label>
          @endfor
        </fieldset>
        <label>${page.say("secret.needed")}<input type="number" name="needed" min="2" max="16" value="2" required></label>
        <button class="primary">${page.say("save")}</button>
      </form>
    </details>
  @endif
`)
