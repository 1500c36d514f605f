@param Page page
@param boolean members
<h1>${page.say("menu.people")}</h1>
<nav class="tabs">
  <a href="friends" aria-current="${members ? null : "page"}">${page.say("friends")}</a>
  <a href="members" aria-current="${members ? "page" : null}">${page.say("members")}</a>
</nav>
