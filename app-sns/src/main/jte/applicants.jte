@import io.rondo.sns.Community
@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param Community community
@param List<Person> requests
<div id="applicants" class="stack" data-live>
  @if(!requests.isEmpty())
    <section class="card stack marked">
      <h2>${page.say("community.requests")}</h2>
      <ul class="list">
        @for(Person person : requests)
          @template.personRow(person = person, end = @`
            @template.deed(page = page, action = Links.in(community.name(), "approve") + "&person=" + person.id(), label = "approve", style = "primary")
            @template.deed(page = page, action = Links.in(community.name(), "remove") + "&person=" + person.id(), label = "friend.decline")
          `)
        @endfor
      </ul>
    </section>
  @endif
</div>
