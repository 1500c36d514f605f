@import gg.jte.Content
@import io.rondo.sns.Person
@param Person person
@param Content end
<li class="row">
  @template.face(person = person)
  <div class="who grow">
    @template.name(person = person)
    <div class="faint clipped"><bdi>${person.profile().about().lines().findFirst().orElse(person.profile().nick())}</bdi></div>
  </div>
  <div class="row end">${end}</div>
</li>
