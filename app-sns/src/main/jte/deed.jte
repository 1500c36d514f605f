@param Page page
@param String action
@param String label
@param String style = null
@param String confirm = null
<form method="post" action="${action}" data-confirm="${confirm}">
  <input type="hidden" name="back" value="${page.here()}">
  <button class="${style}">${page.say(label)}</button>
</form>
