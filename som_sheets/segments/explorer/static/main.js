// Starts the views, and listens for the keys that work anywhere.

function onPageKey(event) {
  if (event.target.matches('input') || isWorking) return;
  const key = event.key.toLowerCase();
  const hasControl = event.ctrlKey || event.metaKey;
  if (hasControl && (key === 'z' || key === 'y')) travel(key === 'y' || event.shiftKey ? 1 : -1);
  else if (key === '/' && !hasControl) $('#search input').select();
  else if (key === 'escape' && !$('#notice').hidden) hideNotice();
  else if (key === 'escape') update(state.customer ? { customer: null } : { selection: null });
  else return;
  event.preventDefault();
}

document.title = `${data.title} · SOM Sheets`;
$('h1').textContent = data.title;
$('#heading p').textContent = [data.resultName, counted(rowCount, noun), counted(data.trainedColumns, 'column'), data.shape]
  .filter(Boolean).join(' · ');
document.addEventListener('keydown', onPageKey);
onPress('#notice button', hideNotice);
watch(['selection', 'customer'], hideNotice);

startColourings();
startPlanes();
startMap();
startPointing();
startSegments();
startDetails();
startSearch();
startRows();
startSaving();
update({ grouping: savedGrouping, colouring: bySegment, size: sizeForRoom() });
new ResizeObserver(() => update({ size: sizeForRoom() })).observe($('#maps'));
await resume();
document.body.ariaBusy = 'false';
