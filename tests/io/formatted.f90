! Every type and kind through explicit and list-directed formats, to a unit and to internal files.
! INPUT: 3 1.5 2.5 3.5 'two words' T (1.0,-2.0)
! INPUT: 12345abcde
program formatted
  implicit none
  type point
    integer :: tag(2)
    real :: x
    character(len=3) :: name
  end type point
  integer(1) :: i1 = -7
  integer(2) :: i2 = 300
  integer(8) :: i8 = 123456789012_8
  logical(1) :: l1 = .true.
  real(8) :: d(-1:2,3)
  real :: r(5)
  complex :: c
  complex(8) :: z = (1.25d0, -3d10)
  character(len=12) :: words, lines(4), pieces(3)
  type(point) :: points(3)
  integer :: i, j, n, got, status
  logical :: flag

  d = reshape([(i/4d0, i = 1, 12)], shape(d))
  print *, i1, i2, i8, l1, z, 'text', 1.5, 1d-300
  print '(4f6.2)', d, d(2:-1:-2,:), d(0,:), d(1:0,:)
  print 10, (i, (d(i,j), j = 1, 3), i = -1, 2)
  print '(20f6.2)', ((d(i-2,4-j), i = 1, 4, 2), j = 1, 3), (d(0,1), i = 1, 2)
  print *, 'loop variables', i, j
  print *, ((d(i,j), i = 1, 2), j = 1, 0), i, j
  print *
10 format (i3, ':', 3es10.2, 2x, 4hdone)

  r = 0
  read *, n, (r(i), i = 1, n), words, flag, c
  print *, n, r, words, flag, c, i
  read (*, '(i3)', advance='no') n
  read (*, '(a)', advance='no', size=got, iostat=status) words
  print *, n, words, got, is_iostat_eor(status)
  write (*, '(a)', advance='no') 'one line, '
  write (*, '(f5.2)', decimal='comma', round='up', sign='plus') 1.231

  lines = '-'
  write (lines(4:1:-2), '(2i4)') 1, 2, 3
  print '(a, "|")', lines
  pieces = [character(12) :: '(i4,', '1x,', 'a)']
  print pieces, 5, 'format array'
  read (lines(4), *) i, j
  print *, i, j, nested(7), nested(8)

  do i = 1, 3
    points(i) = point([i, -i], i/2.0, 'p' // achar(48 + i))
  end do
  print *, points, points(2), points%x, points(3:1:-1)%name(2:2)
  words = '7 8 9'
  read (words, *) points%tag(2)
  print *, points(3)

contains

  function nested(k) result(text)
    integer, intent(in) :: k
    character(len=4) :: text
    write (text, '(i4.3)') k
  end function nested
end program formatted
