@param Page page
@param Feed feed
@param String none
<div id="feed" class="stack" data-live>
  @for(Entry entry : feed.entries())
    @template.entry(page = page, post = entry.post(), footer = @`
      <footer><a class="faint" href="${entry.url()}">@template.icon(name = "comment")${entry.comments() == 0 ? page.say("comment") : page.say("comments", entry.comments())}</a></footer>
    `)
  @endfor
  @if(feed.older().isPresent())
    <a class="button" href="${feed.older().get()}">${page.say("older")}</a>
  @elseif(feed.entries().isEmpty())
    <p class="empty">${page.say(none)}</p>
  @endif
</div>
