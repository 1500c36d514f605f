@import io.rondo.sns.Audience
@import io.rondo.sns.Draft
@param Page page
@param String community = null
<form id="composer" class="card stack composer" method="post" action="posts" enctype="multipart/form-data">
  <input type="text" name="title" maxlength="300" autocomplete="off" placeholder="${page.say("post.title")}" aria-label="${page.say("post.title")}">
  <textarea name="text" rows="2" placeholder="${page.say("post.text")}" aria-label="${page.say("post.text")}"></textarea>
  <div class="row">
    <input class="grow" type="file" name="files" multiple aria-label="${page.say("post.files")}">
    @if(community == null)
      <select name="audience" aria-label="${page.say("post.audience")}">
        @for(int steps = 0; steps <= Audience.MAX_STEPS; steps++)
          <option value="${Audience.within(steps).toString()}" selected="${steps == 1}">${page.audience(Audience.within(steps))}</option>
        @endfor
        <option value="${Audience.everyone().toString()}">${page.audience(Audience.everyone())}</option>
      </select>
    @else
      <input type="hidden" name="audience" value="${Audience.community(community).toString()}">
    @endif
    <button class="primary end">${page.say("post.publish")}</button>
  </div>
</form>
