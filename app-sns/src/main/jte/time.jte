@import java.time.Instant
@param Page page
@param Instant at
@param boolean edited = false
<time datetime="${at.toString()}">${page.words().time(at)}</time>@if(edited) · ${page.say("edited")}@endif
