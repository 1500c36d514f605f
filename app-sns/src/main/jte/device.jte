@param Page page
@param boolean mayShare = true
<label>${page.say("device.name")}<input type="text" name="device" value="${page.say("device.usual")}" maxlength="100" required></label>
@if(mayShare)
  <label class="tick"><input type="checkbox" name="share" checked>${page.say("device.share")}</label>
@endif
