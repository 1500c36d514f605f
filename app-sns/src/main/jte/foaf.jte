@import io.rondo.sns.Person
@import io.rondo.sns.foaf.FoafPerson
@import io.rondo.sns.foaf.FoafProfile
@import java.util.List
@param Page page
@param FoafProfile foaf
@param List<Person> suggestions
@template.layout(page = page, title = page.say("foaf.import"), section = "settings", content = @`
  <h1>${page.say("foaf.import")}</h1>
  <section class="card stack">
    <p>${page.say("foaf.effect")}</p>
    <h2><bdi>${foaf.person().label()}</bdi></h2>
    @if(!foaf.person().about().isEmpty())<p class="typed">${foaf.person().about()}</p>@endif
    <p class="faint">${foaf.person().homepage()}</p>
    <p class="row faint">
      ${page.say("foaf.knows", foaf.knows().size())}
      @for(FoafPerson known : foaf.knows())<bdi class="chip">${known.label()}</bdi>@endfor
    </p>
    <div class="row">
      @template.deed(page = page, action = "settings/foaf/take", label = "import", style = "primary")
      <a class="button" href="settings">${page.say("cancel")}</a>
    </div>
  </section>
  @template.people(page = page, title = "foaf.maybe", people = suggestions)
`)
