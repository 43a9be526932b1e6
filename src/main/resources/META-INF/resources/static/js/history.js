// Times show in the viewer's zone, so the days that filter them begin and end there too.

document.querySelector("#filters [name=zone]").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
