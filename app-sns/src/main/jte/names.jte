@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param String label
@param List<Person> people
@if(!people.isEmpty())
  <p class="row faint">
    ${page.say(label)}
    @for(Person person : people)<a class="chip" href="${Links.to(person)}"><bdi>${person.name()}</bdi></a>@endfor
  </p>
@endif
