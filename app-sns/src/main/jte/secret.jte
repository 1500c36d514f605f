@param Page page
@param String label
@param String text
@param int rows
<textarea id="secret" class="code" rows="${rows}" readonly spellcheck="false" aria-label="${label}">${"\n" + text}</textarea>
<button type="button" data-copy="secret" data-done="${page.say("copied")}">${page.say("copy")}</button>
