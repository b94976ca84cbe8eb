! Structures, vector subscripts and array expressions in I/O lists.
program io_items
  implicit none
  type inner
     character(2) :: name
     integer :: v(2)
  end type inner
  type outer
     real :: x
     type(inner) :: parts(2)
  end type outer
  type(outer) :: o(2)
  integer :: a(4), k(3), i, n
  character(80) :: line

  line = '1.5 ab 1 2 cd 3 4 2.5 ef 5 6 gh 7 8'
  read (line, *) o
  print *, o(2:1:-1), o%parts(2)%v(1), inner('zz', [0, 9])
  a = 0
  k = [4, 1, 3]
  line = '2 10 20'
  read (line, *) n, a(k(:n))
  print *, a + 1, (sum(a(:i)), a(k(:i)), i = 1, 3), sum(a(:i)), sum(spread(a, 1, 2), 2)
  write (line, ['(2i3', ',a) ']) k(2:)*2, 'x'
  print *, trim(line)
end program io_items
