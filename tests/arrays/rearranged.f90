! PACK, UNPACK, RESHAPE, MATMUL and RANDOM_NUMBER across ranks, also of inherited dummy arguments.
! PROCS: 1 3 4
! FLAGS: -O1 -Werror=replicated
! TOLERANCE: 1e-5
program rearranged
  implicit none
  integer, parameter :: m = 131, n = 67
  type point
     real :: x
     integer(2) :: tag
  end type
  real(8) :: a(m,n), b(n,m), c(m,m), flat(m*n), cube(3,5,7), plain(m,n), big(40000)
  real :: single(m,n), narrow(n,n)
  complex(8) :: z(m,n), zz(m,m)
  real(8), allocatable :: picked(:)
  real(16) :: quads(n)
  type(point) :: points(n)
  integer :: i, j, seed(8)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ DISTRIBUTE (*,BLOCK) :: b, zz
!HPF$ DISTRIBUTE (BLOCK,*) :: c, z
!HPF$ DISTRIBUTE single(CYCLIC(5),BLOCK)
!HPF$ DISTRIBUTE flat(CYCLIC(7))
!HPF$ DISTRIBUTE cube(*,BLOCK,BLOCK)
!HPF$ DISTRIBUTE (BLOCK) :: picked, points, quads

  seed = [(7919*i, i = 1, 8)]
  call random_seed(put=seed)
  call random_number(a)
  call random_number(b(n:1:-2,3:))
  call random_number(single)
  call random_number(big)
  call random_number(flat)
  call random_number(cube)
  call random_number(quads)
  print *, int(mod(quads(50)*2._16**113, 1000._16))
  call random_number(plain(1,1))
  print '(8f12.9)', a(m,n), a(70,40), b(1,m), single(m,9), big(39999), flat(8000), cube(2,4,6), &
       plain(1,1)

  picked = pack(a, a > 0.6)
  print *, size(picked), weighed(picked), weighed(pack(a(m:1:-3,:), .true., flat))
  plain = unpack(picked(size(picked):1:-1), a > 0.6, -1d0)
  c(:,:n) = unpack(flat, plain > 0.8, a)
  print *, weighed(reshape(plain, [m*n])), weighed(reshape(c(:,:n), [m*n]))
  b = reshape(a, shape(b), order=[2, 1])
  print *, sum(abs(b - transpose(a))), weighed(pack(reshape(cube, [m, n], flat(:9)), a < 0.5))
  forall (i = 1:n) points(i) = point(i, -i)
  points(:33) = pack(points, mod(points%tag, 2_2) == 0)
  points(2:) = points(:n-1)
  print *, points(2), points(34), size(pack(a, .false.))

  c = matmul(a, b)
  narrow = matmul(transpose(single), single)
  z = cmplx(a, plain, 8)
  zz = matmul(z, conjg(transpose(z)) + 1)
  print *, weighed(pack(c, .true.)), narrow(5,60), sum(narrow), sum(zz), zz(m,2)
  c(m:1:-1,:n) = matmul(c, a)
  b = matmul(narrow, transpose(plain))
  print *, weighed(pack(c, .true.)), weighed(pack(b, .true.))
  do i = 1, m
     flat(i) = size(pack(a(i,:), a(i,:) > 0.4)) + sum(pack(a(i,:), a(i,:) > 0.7))
  end do
  print *, weighed(flat(:m))
  call smooth(a)
  print *, weighed(pack(a, .true.))

contains

  real(8) function weighed(v)
    real(8), intent(in) :: v(:)
    weighed = sum(v*[(mod(j, 17), j = 1, size(v))])
  end function

  subroutine smooth(u)
    real(8) :: u(:,:), work(size(u,1),size(u,2))
    u = cshift(u, 1, 1) + cshift(u, -1, 2) + u(size(u,1):1:-1,:)
    work = u*u
    u = u - transpose(reshape(work, [size(u,2), size(u,1)]))
  end subroutine
end program
