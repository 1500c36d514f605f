@param Page page
<p id="offline" class="notice bad" hidden>${page.say("offline")}</p>
@if(page.done().isPresent())
  <p class="notice good" role="status">${page.done().get()}</p>
@endif
