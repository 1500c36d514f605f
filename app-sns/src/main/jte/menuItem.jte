@param Page page
@param String name
@param String href
@param String section
@param int count = 0
<a href="${href}" aria-current="${name.equals(section) ? "page" : null}">
  @template.icon(name = name)${page.say("menu." + name)}
  @if(count > 0)<span class="count">${count}</span>@endif
</a>
