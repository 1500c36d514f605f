@param Page page
@param FriendPicture picture
!{var box = picture.box();}
<figure class="card">
  <svg class="graph" viewBox="${box.x()} ${box.y()} ${box.width()} ${box.height()}" width="${box.width()}" height="${box.height()}" role="group" aria-label="${page.say("graph")}">
    @for(var tie : picture.ties())
      <line class="${tie.isDirect() ? "direct" : null}" x1="${tie.from().x()}" y1="${tie.from().y()}" x2="${tie.to().x()}" y2="${tie.to().y()}"/>
    @endfor
    @for(var disc : picture.discs())
      <a class="${disc.face().hue()}" href="${disc.face().url()}" aria-label="${disc.face().name()}">
        <circle cx="${disc.x()}" cy="${disc.y()}" r="${disc.radius()}"/>
        <text class="initial" x="${disc.x()}" y="${disc.y()}">${disc.face().initial()}</text>
        <text class="label" x="${disc.x()}" y="${disc.y() + disc.radius() + 13}">${disc.face().shortName()}</text>
      </a>
    @endfor
  </svg>
  <figcaption class="faint">${page.say("graph")}@if(picture.leftOut() > 0) ${page.say("graph.leftOut", picture.leftOut())}@endif</figcaption>
</figure>
