! Distributed arrays as items: whole, in sections, by implied DO, and larger than the buffer.
! PROCS: 1 2 3 7
program distributed
  implicit none
  integer, parameter :: m = 7, n = 5
  integer :: a(m,0:n), b(m,0:n), i, j, k, length
  real(8) :: large(300,500,3), back(300,500,3), long(400000)
  character(len=3) :: tags(m)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ DISTRIBUTE b(*,BLOCK)
!HPF$ DISTRIBUTE large(BLOCK,BLOCK,*)
!HPF$ DISTRIBUTE back(*,*,BLOCK)
!HPF$ DISTRIBUTE (BLOCK) :: long, tags
  character(len=200) :: line

  forall (i = 1:m, j = 0:n) a(i,j) = 10*i + j
  print '(14i3)', a, a(m:1:-3,2), a(2,:), a(3:2,:), a(1,1) + a(m,n), 2*a(:,1)
  print '(14i3)', ((a(i,j), j = 0, n), i = 1, m, 3), (a(i,i), i = 1, n), (a(2*i,n), i, i = 1, 3)

  open (10, status='scratch')
  write (10, '(a)') '1,,3 2*9 /', '2 4 -1', '3 1 5 7', '1 2 3 4 , , 6 /'
  rewind 10
  b = 0
  read (10, *) b
  read (10, *) i, j, b(i,j)
  read (10, *) k, (b(k,j), j = 1, k)
  read (10, *) b(5,5), (b(i,4), b(i,5), i = 4, 5), b(4,4), b(6:7,5)
  print '(7i3)', b

  write (line, '(42i3)') a
  read (line, '(42i3)') b(m:1:-1,:)
  do i = 1, m
    write (tags(i), '(i3)') b(i,1)
  end do
  print *, tags, sum(b*a)

  forall (i = 1:300, j = 1:500, k = 1:3) large(i,j,k) = i + 300*(j + 500*k)
  inquire (iolength=length) large, a(:,1)
  open (11, status='scratch', form='unformatted')
  write (11) large
  write (11) (i, -i, i = 1, 300)
  write (11) (((large(i,j,k), i = 300, 1, -1), j = 1, 500), k = 3, 1, -1)
  rewind 11
  read (11) back
  print *, length, all(back == large)
  read (11) (j, k, i = 1, 1), (b(1,mod(i,6)), a(mod(i,7)+1,2), i = 2, 300)
  print *, b(1,:), a(:,2)
  read (11) long
  print *, long(1), long(131073), long(400000), sum(long)
end program distributed
