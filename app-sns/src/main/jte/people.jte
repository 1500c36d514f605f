@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param String title
@param List<Person> people
@if(!people.isEmpty())
  <section class="card stack">
    <h2>${page.say(title)} <span class="chip">${people.size()}</span></h2>
    <ul class="list">
      @for(Person person : people)
        @template.personRow(person = person, end = @`@template.relation(page = page, person = person)`)
      @endfor
    </ul>
  </section>
@endif
