@import io.rondo.sns.Person
@import io.rondo.sns.Relation
@param Page page
@param Person person
!{var url = Links.to(person);}
@if(person.relation() == Relation.NONE)
  @template.deed(page = page, action = url + "/befriend", label = "friend.ask")
@elseif(person.relation() == Relation.ASKING)
  @template.deed(page = page, action = url + "/befriend", label = "friend.accept", style = "primary")
  @template.deed(page = page, action = url + "/unfriend", label = "friend.decline")
@elseif(person.relation() == Relation.ASKED)
  @template.deed(page = page, action = url + "/unfriend", label = "friend.withdraw")
@elseif(person.relation() == Relation.BLOCKED)
  @template.deed(page = page, action = url + "/unblock", label = "friend.unblock")
@else
  <span class="chip">${page.say("relation." + person.relation())}</span>
@endif
