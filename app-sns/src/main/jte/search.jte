@import io.rondo.sns.Person
@import java.util.List
@param Page page
@param String query
@param List<Person> people
@param Feed feed
@param boolean partial
@template.layout(page = page, title = page.say("search"), content = @`
  <h1>${page.say("search.for", query)}</h1>
  @if(partial)<p class="notice warn">${page.say("search.partial")}</p>@endif
  <div id="people" class="stack" data-live>
    @template.people(page = page, title = "menu.people", people = people)
  </div>
  @template.feed(page = page, feed = feed, none = "search.none")
`)
