@import io.rondo.sns.Club
@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param List<Person> members
@param Club club
@param boolean mayInvite
@param boolean enrols
@template.layout(page = page, title = page.say("members"), section = "people", content = @`
  @template.peopleTabs(page = page, members = true)
  <section class="card stack">
    <p>${page.say("governance." + club.governance())}</p>
    @if(mayInvite)
      <div class="row foot">
        @template.admit(page = page, action = "invitations", label = "invite", enrols = enrols, style = "primary")
        @template.deed(page = page, action = "invitations/withdraw", label = "invite.withdraw")
      </div>
    @endif
  </section>
  <div id="members" class="stack" data-live>
    @template.people(page = page, title = "members", people = members)
  </div>
`)
