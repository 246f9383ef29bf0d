sp socket news;
sp heard;

main {
  heard <- news[];
  print("heard", heard);
}
