@param Page page
@param String action
@param String label
@param boolean enrols
@param String style = null
<form method="post" action="${action}" class="row foot">
  <input type="hidden" name="back" value="${page.here()}">
  @if(enrols)
    <label>${page.say("handOver.machine")} <input name="machine" required maxlength="64"></label>
  @endif
  <button class="${style}">${page.say(label)}</button>
</form>
