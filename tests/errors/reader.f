C ERROR: this continuation line continues nothing
     &x = 1
C ERROR: columns 1 to 5 hold only a label
  x = 2
C ERROR: cannot open the included file 'nowhere.inc'
      include 'nowhere.inc'
C ERROR: this label has no statement
   10
C ERROR: a statement label must be between 1 and 99999
00000 continue
      end
