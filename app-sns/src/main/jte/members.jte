@import io.rondo.sns.Club
@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param List<Person> members
@param Club club
@param boolean mayInvite
@template.layout(page = page, title = page.say("members"), section = "people", content = @`
  @template.peopleTabs(page = page, members = true)
  <section class="card stack">
    <p>${page.say("governance." + club.governance())}</p>
    @if(mayInvite)
      <div class="row">
        @template.deed(page = page, action = "invitations", label = "invite", style = "primary")
        @template.deed(page = page, action = "invitations/withdraw", label = "invite.withdraw")
      </div>
    @endif
  </section>
  <div id="members" class="stack" data-live>
    @template.people(page = page, title = "members", people = members)
  </div>
`)
