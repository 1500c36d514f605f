@param Page page
<form class="row" method="post" action="settings/language">
  <input type="hidden" name="back" value="${page.here()}">
  @for(Words words : Words.values())
    <button name="language" value="${words.language()}" lang="${words.language()}" aria-pressed="${String.valueOf(words == page.words())}">${words.say("language")}</button>
  @endfor
</form>
