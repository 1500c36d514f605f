@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param FriendPicture picture
@param List<Person> requests
@param List<Person> friends
@param List<Person> asked
@param List<Person> blocked
@template.layout(page = page, title = page.say("friends"), section = "people", content = @`
  @template.peopleTabs(page = page, members = false)
  <div id="friends" class="stack" data-live>
    @template.people(page = page, title = "friend.requests", people = requests)
    @if(friends.isEmpty())
      <p class="empty">${page.say("friends.none")} <a href="members">${page.say("friends.find")}</a></p>
    @else
      @template.graph(page = page, picture = picture)
    @endif
    @template.people(page = page, title = "friends", people = friends)
    @template.people(page = page, title = "friend.asked", people = asked)
    @template.people(page = page, title = "friend.blocked", people = blocked)
  </div>
`)
