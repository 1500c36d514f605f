@import io.rondo.sns.Person
@param Person person
<a class="name" href="${Links.to(person)}" title="${Face.of(person).tag()}"><bdi>${person.name()}</bdi></a>
