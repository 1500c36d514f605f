@import io.rondo.sns.Conversation
@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param List<Conversation> conversations
@param List<Person> friends
@template.layout(page = page, title = page.say("menu.messages"), section = "messages", content = @`
  <h1>${page.say("menu.messages")}</h1>
  <div id="conversations" class="stack" data-live>
    @if(conversations.isEmpty())
      <p class="empty">${page.say("messages.none")}</p>
    @else
      <ul class="card list">
        @for(Conversation talk : conversations)
          <li>
            <a class="row plain" href="messages/${talk.other().id().toString()}">
              @template.face(person = talk.other())
              <span class="who grow">
                <bdi class="name">${talk.other().name()}</bdi>
                <span class="faint clipped">${talk.latest().text().lines().findFirst().orElse("")}</span>
              </span>
              @if(talk.unread() > 0)<span class="count">${talk.unread()}</span>@endif
              <span class="faint">@template.time(page = page, at = talk.latest().id().time())</span>
            </a>
          </li>
        @endfor
      </ul>
    @endif
    @if(!friends.isEmpty())
      <p class="row faint">
        ${page.say("messages.writeTo")}
        @for(Person friend : friends)<a class="button" href="messages/${friend.id().toString()}"><bdi>${friend.name()}</bdi></a>@endfor
      </p>
    @endif
  </div>
`)
