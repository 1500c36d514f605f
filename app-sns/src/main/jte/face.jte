@import io.rondo.sns.Person
@param Person person
@param String size = ""
@if(person.picture().isPresent())
  <img class="face ${size} ${Face.of(person).hue()}" src="${Links.to(person)}/picture?v=${Links.escape(person.picture().get())}" alt="">
@else
  <span class="face ${size} ${Face.of(person).hue()}" aria-hidden="true">${Face.of(person).initial()}</span>
@endif
