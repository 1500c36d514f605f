@import io.rondo.sns.Community
@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param Community community
@param List<Person> members
@param List<Person> requests
!{var name = community.name(); var inCharge = community.role() == Community.Role.ADMINISTRATOR;}
@template.community(page = page, community = community, tab = "members", content = @`
  @template.applicants(page = page, community = community, requests = requests)
  <ul id="members" class="card list" data-live>
    @for(Person person : members)
      @template.personRow(person = person, end = @`
        @if(person.id().equals(community.administrator().id()))
          <span class="chip">${page.say("role.ADMINISTRATOR")}</span>
        @elseif(inCharge)
          @template.deed(page = page, action = Links.in(name, "hand-over") + "&person=" + person.id(), label = "community.handOver", style = "quiet", confirm = page.say("community.handOver.sure", person.name()))
          @template.deed(page = page, action = Links.in(name, "remove") + "&person=" + person.id(), label = "remove", style = "danger", confirm = page.say("community.remove.sure", person.name()))
        @endif
      `)
    @endfor
  </ul>
  @if(inCharge)
    <details class="card">
      <summary>${page.say("menu.settings")}</summary>
      <div class="stack">
        <form class="stack" method="post" action="${Links.in(name, "describe")}">
          <input type="hidden" name="back" value="${page.here()}">
          <label>${page.say("community.about")}<textarea name="about" rows="3" maxlength="10000">${community.about()}</textarea></label>
          <button class="primary">${page.say("save")}</button>
        </form>
        @template.deed(page = page, action = Links.in(name, "dissolve"), label = "community.dissolve", style = "danger", confirm = page.say("community.dissolve.sure"))
      </div>
    </details>
  @elseif(community.isMember())
    @template.deed(page = page, action = Links.in(name, "leave"), label = "community.leave", style = "danger", confirm = page.say("community.leave.sure"))
  @endif
`)
