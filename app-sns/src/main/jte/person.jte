@import io.rondo.sns.Person
@import io.rondo.sns.Relation
@import io.rondo.sns.Standing
@import java.util.List
@param Page page
@param Person person
@param List<Person> chain
@param List<Person> friends
@param List<Person> endorsers
@param boolean voting
@param boolean mayExpel
@param Feed feed
!{var url = Links.to(person); var profile = person.profile(); var self = person.relation() == Relation.SELF;}
@template.layout(page = page, title = person.name(), section = "people", content = @`
  <div id="person" class="stack" data-live>
    <section class="card stack">
      <header class="row">
        @template.face(person = person, size = "large")
        <div class="grow">
          <h1><bdi>${person.name()}</bdi></h1>
          <p class="faint">@if(!profile.nick().isEmpty())<bdi>${profile.nick()}</bdi> · @endif<code title="${person.id().toString()}">${Face.of(person).tag()}</code></p>
        </div>
        @if(self)
          <a class="button" href="settings">${page.say("edit")}</a>
        @elseif(person.standing() == Standing.MEMBER)
          <div class="row">
            @template.relation(page = page, person = person)
            <a class="button" href="messages/${person.id().toString()}">${page.say("message")}</a>
          </div>
        @else
          <span class="chip">${page.say("standing." + person.standing())}</span>
        @endif
      </header>
      @if(!profile.about().isEmpty())<p class="typed">${profile.about()}</p>@endif
      @if(!profile.homepage().isEmpty())<p><a href="${profile.homepage()}" rel="noreferrer" target="_blank">${profile.homepage()}</a></p>@endif
      @template.names(page = page, label = "friends", people = friends)
      @template.names(page = page, label = "endorsers", people = endorsers)
      @if(!self)
        <details>
          <summary class="faint">${page.say("more")}</summary>
          <div class="row">
            @if(person.relation() == Relation.FRIEND)
              @template.deed(page = page, action = url + "/unfriend", label = "friend.end", confirm = page.say("friend.end.sure", person.name()))
            @endif
            @if(person.relation() != Relation.BLOCKED)
              @template.deed(page = page, action = url + "/block", label = "friend.block", confirm = page.say("friend.block.sure", person.name()))
            @endif
            @if(voting && endorsers.stream().anyMatch(each -> each.relation() == Relation.SELF))
              @template.deed(page = page, action = url + "/unendorse", label = "unendorse", confirm = page.say("unendorse.sure", person.name()))
            @elseif(voting)
              @template.deed(page = page, action = url + "/endorse", label = "endorse")
            @endif
            @if(mayExpel && person.standing() == Standing.MEMBER)
              @template.deed(page = page, action = url + "/expel", label = voting ? "expel.vote" : "expel", style = "danger", confirm = page.say("expel.sure", person.name()))
            @endif
          </div>
        </details>
      @endif
    </section>
    @if(!self)
      <section class="card stack">
        <h2>${page.say("chain")}</h2>
        @if(chain.isEmpty())
          <p class="faint">${page.say("chain.none")}</p>
        @else
          <ol class="chain">
            @for(Person link : chain)
              <li><a href="${Links.to(link)}">@template.face(person = link)<bdi>${link.relation() == Relation.SELF ? page.say("relation.SELF") : link.name()}</bdi></a></li>
            @endfor
          </ol>
        @endif
      </section>
    @endif
  </div>
  @template.feed(page = page, feed = feed, none = "blog.none")
`)
